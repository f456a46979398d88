results <- data.frame(
  set = names(sets), size = test$NGenes, p_value = test$PValue,
  q_value = p.adjust(test$PValue, "BH")
)
