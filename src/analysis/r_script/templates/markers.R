outcome <- with(samples, Surv(time, event))
results <- by_gene(c("chisq", "p_chisq", "group_size", "hazard_ratio"), function(y, row) {
  group <- in_group(y, row)
  chisq <- survdiff(outcome ~ group)$chisq
  fit <- coxph(outcome ~ group)
  ratio <- if (isTRUE(vcov(fit) < 1e4)) exp(coef(fit)) else NA # Else it runs to 0 or infinity.
  c(chisq, pchisq(chisq, 1, lower.tail = FALSE), sum(group, na.rm = TRUE), ratio)
})
