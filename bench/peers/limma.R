# limma-rust's own timing of its fit and moderation, the best of three. 8 coefficients: the group,
# six batches and age.
paths <- commandArgs(trailingOnly = TRUE)
samples <- read.csv(paths[2], row.names = 1)
design <- tempfile(fileext = ".csv")
write.csv(model.matrix(~ batch + age + group, samples), design)
timing <- tempfile()
seconds <- replicate(3, {
  words <- c("--exprs", paths[1], "--design", design, "--coef", "grouptreated", "--timing-json", timing)
  stopifnot(system2("limma", shQuote(words), stdout = FALSE, stderr = FALSE) == 0)
  as.numeric(sub(".*: ", "", grep("total_s", readLines(timing), value = TRUE)))
})
cat(min(seconds), "\n")
