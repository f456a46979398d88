fit <- eBayes(lmFit(x, design))
z <- zscoreT(fit$t[, tested], fit$df.total, approx = TRUE, method = "hill")
