# A gene with too few values in a batch or a group stays as it is.
enough <- apply(!is.na(x[, known]), 1, function(has) {
  all(table(batch[known][has]) >= pmin(2, table(batch))) &&
    qr(preserved[has, , drop = FALSE])$rank == ncol(preserved)
})
x[enough, known] <- ComBat(x[enough, known], batch[known], mod = preserved)
