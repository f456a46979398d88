dge <- dge[, c(reference, compared)]
dge$samples$group <- factor(rep(1:2, c(length(reference), length(compared))))
dge <- estimateDisp(dge, model.matrix(~group, dge$samples))
test <- exactTest(dge)$table
results <- data.frame(gene = rownames(dge), log2_fold_change = test$logFC, p_value = test$PValue)
