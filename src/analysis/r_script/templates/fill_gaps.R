others <- design[, -tested, drop = FALSE]
for (gene in which(rowSums(is.na(x)) > 0)) {
  gap <- is.na(x[gene, ])
  effects <- lm.fit(others[!gap, , drop = FALSE], x[gene, !gap])$coefficients
  x[gene, gap] <- others[gap, , drop = FALSE] %*% replace(effects, is.na(effects), 0)
}
