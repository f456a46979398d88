results <- by_gene(c("rank_sum", "p_value"), function(y, row) {
  test <- wilcox.test(y[compared], y[reference], paired = paired)
  c(test$statistic, test$p.value)
})
