write.csv(differences, "differences.csv", row.names = FALSE)
print(head(differences[order(-differences$difference), ], 20), digits = 3, row.names = FALSE)
cat(sprintf("Values missing on one side only: %d\n", sum(differences$missing_on_one_side)))
cat(sprintf("Largest difference from Ogive: %.2g\n", max(differences$difference)))
