//! Reading the files that people have, and refusing the rest with a reason.

mod support;

mod import {
    mod files;
    mod formats;
    mod fuzz;
    mod gene_files;
    mod limits;
    mod malformed;
    mod matrices;
    mod patients;
    mod sheets;
    mod survival;
    mod text;
    mod workbooks;
}
