//! Workbooks to Markdown: a heading for each sheet, and its cells as tables.
//!
//! The readers are our own because calamine gives no number formats outside XLSX, no hidden rows and
//! no runs of text, and holds every empty cell between two far corners. It spells out formulas.

mod biff;
mod book;
mod drawings;
mod links;
pub mod ods;
mod sheet;
mod table;
mod text;
pub mod xls;
mod xls_sheet;
pub mod xlsb;
pub mod xlsx;
mod xlsx_parts;
