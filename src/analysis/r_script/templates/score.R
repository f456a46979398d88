z <- scale(t(x[c(up, down), , drop = FALSE]))
z[, down] <- -z[, down]
samples$score <- rowMeans(z, na.rm = TRUE)
