# Writes one of R's tables, and measures each column against Ogive's. A difference is relative
# for p- and q-values and for numbers above 1, and absolute otherwise.
compare <- function(r, name) {
  write.csv(r, paste0("r-", name, ".csv"), row.names = FALSE)
  ogive <- read(paste0("ogive-", name, ".csv"))
  rows <- match(make.unique(ogive[[1]]), make.unique(as.character(r[[1]])))
  r <- r[rows, -1, drop = FALSE]
  do.call(rbind, Map(names(r), r, ogive[-1][names(r)], f = function(column, ours, theirs) {
    theirs <- as.numeric(replace(theirs, theirs == "NA", NA))
    size <- pmax(abs(theirs), if (grepl("^[pq]_", column)) 1e-300 else 1)
    data.frame(
      table = name, column,
      difference = max(0, abs(ours - theirs) / size, na.rm = TRUE),
      correlation = suppressWarnings(cor(ours, theirs, use = "pairwise.complete.obs")),
      missing_on_one_side = sum(is.na(ours) != is.na(theirs))
    )
  }))
}
