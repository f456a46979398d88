signed <- function(values) setNames(data.frame(t(t(values) * signs)), tolower(colnames(values)))
results <- data.frame(sample = colnames(x), signed(fit$x))
loadings <- data.frame(gene = rownames(x), signed(fit$rotation))
variance <- data.frame(
  component = colnames(fit$x), standard_deviation = head(fit$sdev, components),
  share = head(proportions(fit$sdev^2), components)
)
