distance <- function(rows) {
  if (ncol(rows) < 3) dist(rows) else as.dist(1 - cor(t(rows), use = "pairwise.complete.obs"))
}
