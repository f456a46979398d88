in_group <- function(y, row) {
  high <- y > cut_at(y, 0.9)
  extreme <- high | y <= cut_at(y, 0.1)
  if (all(extreme, na.rm = TRUE)) high else extreme
}
