dge <- estimateDisp(dge, design)
test <- glmQLFTest(glmQLFit(dge, design, legacy = TRUE), coef = tested)$table
results <- data.frame(gene = rownames(dge), p_value = test$PValue)
