# voom() takes no missing counts, so these are the steps of Law et al. (2014).
reads <- counts[, colnames(dge)]
millions <- with(dge$samples, lib.size * norm.factors + 1) / 1e6
logs <- normalizeBetweenArrays(log2(sweep(reads + 0.5, 2, millions, "/")), normalization)
plain <- lmFit(logs, design)
shown <- rowSums(reads, na.rm = TRUE) > 0 & !is.na(plain$sigma)
curve <- lowess(plain$Amean[shown] + mean(log2(millions)), sqrt(plain$sigma[shown]), f = 0.5)
expected <- tcrossprod(replace(coef(plain), is.na(coef(plain)), 0), design)
root <- approx(curve, xout = sweep(expected, 2, log2(millions), "+"), rule = 2, ties = mean)$y
x <- new("EList", list(E = logs, weights = matrix(root^-4, nrow(logs))))
