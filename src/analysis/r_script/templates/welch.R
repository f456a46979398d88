results <- by_gene(c("statistic", "p_value"), function(y, row) {
  test <- t.test(y[compared], y[reference], paired = paired)
  c(test$statistic, test$p.value)
})
