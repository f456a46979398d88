cut_at <- function(y, share) {
  y <- y[!is.na(y)]
  min(quantile(y, share), max(y[y < max(y)]))
}
