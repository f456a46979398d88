# randomForestSRC on two threads: 1,000 trees on its default settings, without gene importance.
# Usage: Rscript forest.R EXPRESSION.csv SAMPLES.csv, with the columns `time` and `event`.
library(randomForestSRC)
options(rf.cores = 2)

paths <- commandArgs(trailingOnly = TRUE)
expression <- as.matrix(read.csv(paths[1], row.names = 1, check.names = FALSE))
samples <- read.csv(paths[2], row.names = 1)[colnames(expression), ]
cohort <- data.frame(time = samples$time, event = samples$event, t(expression))

cat(system.time(rfsrc(Surv(time, event) ~ ., cohort, ntree = 1000))[["elapsed"]], "\n")
