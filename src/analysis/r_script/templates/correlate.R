results <- by_gene(c("correlation", "p_value"), function(y, row) {
  pairs <- sum(complete.cases(y, measurement))
  stopifnot(pairs >= 3)
  test <- cor.test(y, measurement, method = method, exact = pairs <= 9)
  c(test$estimate, test$p.value)
})
results$q_value <- p.adjust(results$p_value, "BH")
