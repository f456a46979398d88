by_gene <- function(columns, test) {
  values <- vapply(seq_len(nrow(x)), FUN.VALUE = numeric(length(columns)), function(row) {
    tryCatch(suppressWarnings(test(x[row, ], row)), error = function(e) rep(NA, length(columns)))
  })
  setNames(data.frame(rownames(x), t(values)), c("gene", columns))
}
