models <- c("EII", "VII", "EEI", "VVI", "EEE", "VVV")
if (ncol(features) == 1) {
  models <- c("E", "V")
  model <- substr(model, 1, 1)
}
start <- sapply(read("memberships.csv")[-1], as.numeric)
fit <- me(data = drop(features), modelName = model, z = start, control = emControl(tol = 1e-12))
results <- data.frame(
  sample = rownames(features), cluster = max.col(fit$z, "first"), probability = apply(fit$z, 1, max)
)
chosen <- data.frame(
  of = "all", log_likelihood = fit$loglik,
  bic = bic(model, fit$loglik, nrow(features), ncol(features), ncol(start))
)

# mclust's own search. It may end on other peaks, and accepts groups of fewer samples than Ogive.
set.seed(1)
search <- mclustBIC(drop(features), seq_len(most_groups), models, verbose = FALSE)
write.csv(search[, ], "r-bic.csv")
print(summary(search))
cat(sprintf("Ogive's choice, %s,%d, has a BIC of %.3f\n\n", model, ncol(start), chosen$bic))
