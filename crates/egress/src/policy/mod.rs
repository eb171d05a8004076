//! What each caller may reach.

mod domain;
mod file;
mod layers;
mod restrictions;
mod rules;
mod token;

pub use domain::Domain;
pub use file::PolicyFile;
pub use layers::Policy;
pub use restrictions::Restrictions;
pub(crate) use rules::Rules;
pub use token::Token;
