given <- read("parameters.csv", c("character", rep("numeric", ncol(features) + 3)))
law <- list(xi = given$location, Omega = unname(as.matrix(given[-(1:4)])), alpha = given$shape, nu = nu)
results <- data.frame(
  sample = rownames(features), log_density = dmst(features, dp = law, log = TRUE),
  shape_score = drop(scale(features %*% (law$alpha / sqrt(diag(law$Omega)))))
)

# sn's own fit, which may end on a lower peak. The higher of the two is compared with Ogive's.
own <- tryCatch(fit_by(y = features)$logL, error = function(e) NA)
at_given <- sum(results$log_density)
cat(sprintf("Log-likelihood: %.4f at Ogive's parameters, and %.4f at sn's own\n\n", at_given, own))
best <- data.frame(of = "all", log_likelihood = max(own, at_given, na.rm = TRUE))
