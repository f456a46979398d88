columns <- c("coefficient", "standard_error", "p_value", "hazard_ratio_per_sd", "concordance")
results <- by_gene(columns, function(y, row) {
  fit <- coxph(formula, cbind(samples, y = unname(y)))
  gene <- coef(summary(fit))["y", ]
  spread <- sd(y, na.rm = TRUE)
  stopifnot(!is.na(gene["coef"]), gene["se(coef)"] * spread < 100)
  c(gene[c("coef", "se(coef)", "Pr(>|z|)")], exp(gene["coef"] * spread), fit$concordance["concordance"])
})
results$q_value <- p.adjust(results$p_value, "BH")
