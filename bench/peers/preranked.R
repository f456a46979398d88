# rsfgsea's multilevel method on two threads: the whole process, the best of three.
paths <- commandArgs(trailingOnly = TRUE)
words <- c("--ranks", paths[4], "--gmt", paths[3], "--output", tempfile(), "--seed", 1, "--nproc", 2)
seconds <- replicate(3, system.time(
  stopifnot(system2("rsfgsea", shQuote(words), stdout = FALSE, stderr = FALSE) == 0)
)[["elapsed"]])
cat(min(seconds), "\n")
