//! Fits oblivious trees to the logistic loss, by gradient boosting on samples of rows and features.

use fetch_guard_extract::training::{Columns, DEPTH, Forest, LEVELS, Tree};

use crate::corpus::Example;

/// The learning rate, times the number of trees.
const TOTAL_RATE: f32 = 20.0;
/// Pulls leaves toward zero. A page's weights add up to about one.
const SHRINKAGE: f32 = 1.0;
const SAMPLED_ROWS: f32 = 8000.0;
const SAMPLED_FEATURES: f32 = 0.2;

/// The sums of the loss's first and second derivatives.
type Slope = [f32; 2];

pub fn fit(pages: &[(&Example, &Columns)], trees: usize) -> Forest {
    let (columns, labels, weights) = stack(pages);
    let mut random = fastrand::Rng::with_seed(1);
    let mut sums = vec![0.0f32; columns.rows];
    let mut answers = vec![0; columns.rows];
    let mut slopes = vec![[0.0; 2]; columns.rows];
    let mut forest = Forest::default();
    for _ in 0..trees {
        for (row, slope) in slopes.iter_mut().enumerate() {
            let chance = 1.0 / (1.0 + (-sums[row]).exp());
            *slope =
                [chance - labels[row], chance * (1.0 - chance)].map(|value| value * weights[row]);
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
        tree.leaves =
            totals.map(|[first, second]| -first / (second + SHRINKAGE) * TOTAL_RATE / trees as f32);
        sums.iter_mut()
            .zip(&answers)
            .for_each(|(sum, &leaf)| *sum += tree.leaves[usize::from(leaf)]);
        forest.trees.push(tree);
    }
    forest
}

/// All the blocks with words as one table, with their labels and weights.
fn stack(pages: &[(&Example, &Columns)]) -> (Columns, Vec<f32>, Vec<f32>) {
    let (mut labels, mut weights, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for (example, _) in pages {
        // A word matters as much as it moves the page's F1.
        let all_words: f32 = example.labels.iter().map(|label| label.words).sum();
        let scale = example.weight / (example.true_words + 0.1 * all_words + 50.0);
        for label in example.labels.iter().filter(|label| label.words > 0.0) {
            labels.push(label.content);
            weights.push(label.words.min(300.0) * scale);
        }
    }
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
    (
        Columns {
            rows: labels.len(),
            values,
        },
        labels,
        weights,
    )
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
