//! Fits oblivious trees by gradient boosting, on samples of the rows and features.

use fetch_guard_extract::training::{Columns, DEPTH, Forest, LEVELS, Tree};

use crate::corpus::Example;

const LEARNING_RATE: f32 = 0.12;
/// Pulls leaves toward zero. A page's weights add up to about one.
const SHRINKAGE: f32 = 0.5;
const SAMPLED_ROWS: f32 = 16000.0;
const SAMPLED_FEATURES: f32 = 0.1;

/// The sums of the loss's first and second derivatives.
type Slope = [f32; 2];

pub fn fit(pages: &[(&Example, &Columns)], trees: usize) -> Forest {
    let columns = stack(pages);
    let mut random = fastrand::Rng::with_seed(1);
    let mut sums = vec![0.0f32; columns.rows];
    let mut answers = vec![0; columns.rows];
    let mut slopes = Vec::new();
    let mut forest = Forest::default();
    for _ in 0..trees {
        slopes.clear();
        let mut chances = sums.iter().map(|sum| 1.0 / (1.0 + (-sum).exp()));
        for (example, _) in pages {
            add_slopes(&mut slopes, example, &mut chances);
        }
        let questions = choose_questions(&columns, &sample(&slopes, &mut random), &mut random);
        let mut tree = Tree {
            questions,
            leaves: [0.0; 1 << DEPTH],
        };
        // With leaves of zero, this only finds each row's leaf.
        tree.add_to(&mut sums, &columns, &mut answers);
        let mut totals = [[0.0; 2]; 1 << DEPTH];
        answers
            .iter()
            .zip(&slopes)
            .for_each(|(&leaf, &slope)| add(&mut totals[usize::from(leaf)], slope));
        tree.leaves = totals.map(|[first, second]| -first / (second + SHRINKAGE) * LEARNING_RATE);
        sums.iter_mut()
            .zip(&answers)
            .for_each(|(sum, &leaf)| *sum += tree.leaves[usize::from(leaf)]);
        forest.trees.push(tree);
    }
    forest
}

/// The logistic loss, with each mistake weighted by what it would now cost the page's F1.
fn add_slopes(slopes: &mut Vec<Slope>, example: &Example, chances: &mut impl Iterator<Item = f32>) {
    let blocks: Vec<_> = example
        .labels
        .iter()
        .filter(|label| label.words > 0.0)
        .zip(chances)
        .collect();
    let kept: f32 = blocks
        .iter()
        .map(|(label, chance)| label.words * chance)
        .sum();
    let found: f32 = blocks
        .iter()
        .map(|(label, chance)| label.words * label.content * chance)
        .sum();
    let half_f1 = found / (kept + example.true_words + 1.0);
    let scale = 4.0 * example.weight / (kept + example.true_words + 100.0);
    slopes.extend(blocks.into_iter().map(|(label, chance)| {
        let weight = (label.words.min(300.0) + 2.0) * scale;
        let if_dropped = weight * label.content * (1.0 - half_f1);
        let either_way = if_dropped + weight * (1.0 - label.content) * half_f1;
        [
            chance * either_way - if_dropped,
            chance * (1.0 - chance) * either_way,
        ]
    }));
}

/// All the blocks with words, as one table.
fn stack(pages: &[(&Example, &Columns)]) -> Columns {
    let labels = pages.iter().flat_map(|(example, _)| &example.labels);
    let rows = labels.filter(|label| label.words > 0.0).count();
    let mut values = Vec::new();
    for feature in 0..pages
        .iter()
        .map(|(_, columns)| columns.width())
        .max()
        .unwrap_or(0)
    {
        for (example, columns) in pages {
            let rows = columns.column(feature).iter().zip(&example.labels);
            values.extend(
                rows.filter(|(_, label)| label.words > 0.0)
                    .map(|(&value, _)| value),
            );
        }
    }
    Columns { rows, values }
}

/// Draws rows in proportion to their slopes, and scales those so that sums stay unbiased.
fn sample(slopes: &[Slope], random: &mut fastrand::Rng) -> Vec<(usize, Slope)> {
    let size = |slope: &Slope| slope[0].abs() + slope[1];
    let scale = SAMPLED_ROWS / slopes.iter().map(size).sum::<f32>();
    let drawn = slopes.iter().enumerate().filter_map(|(row, slope)| {
        let chance = (size(slope) * scale).min(1.0);
        (random.f32() < chance).then(|| (row, slope.map(|value| value / chance)))
    });
    drawn.collect()
}

fn choose_questions(
    columns: &Columns,
    rows: &[(usize, Slope)],
    random: &mut fastrand::Rng,
) -> [(u16, u8); DEPTH] {
    let features = (0..columns.width()).filter(|_| random.f32() < SAMPLED_FEATURES);
    let gather = |feature| {
        let column = columns.column(feature);
        (feature, rows.iter().map(|&(row, _)| column[row]).collect())
    };
    let features: Vec<(usize, Vec<u8>)> = features.map(gather).collect();
    let mut leaves = vec![0usize; rows.len()];
    std::array::from_fn(|depth| {
        let mut best = (f32::MIN, &features[0], 0);
        let mut histograms = vec![[[0.0; 2]; LEVELS]; 1 << depth];
        for candidate in &features {
            histograms.fill([[0.0; 2]; LEVELS]);
            for ((&leaf, &value), &(_, slope)) in leaves.iter().zip(&candidate.1).zip(rows) {
                add(&mut histograms[leaf][usize::from(value) % LEVELS], slope);
            }
            for (level, gain) in gains(&mut histograms).into_iter().enumerate() {
                if gain > best.0 {
                    best = (gain, candidate, level as u8);
                }
            }
        }
        let (_, (feature, values), level) = best;
        leaves
            .iter_mut()
            .zip(values)
            .for_each(|(leaf, &value)| *leaf = *leaf * 2 + usize::from(value > level));
        (*feature as u16, level)
    })
}

/// How far the loss falls if every leaf is split above each level.
fn gains(histograms: &mut [[Slope; LEVELS]]) -> [f32; LEVELS] {
    let worth = |first: f32, second: f32| first * first / (second + SHRINKAGE);
    let mut gains = [0.0; LEVELS];
    for histogram in histograms {
        let mut total = [0.0; 2];
        for slope in histogram.iter_mut() {
            add(&mut total, *slope);
            *slope = total;
        }
        for (gain, [first, second]) in gains.iter_mut().zip(*histogram) {
            *gain += worth(first, second) + worth(total[0] - first, total[1] - second);
        }
    }
    gains
}

fn add(total: &mut Slope, slope: Slope) {
    *total = [total[0] + slope[0], total[1] + slope[1]];
}
