z[is.na(z)] <- 0
fit <- prcomp(z, rank. = components)

# The sign of a component is arbitrary. Ogive makes its largest loading positive.
signs <- apply(fit$rotation, 2, function(weights) sign(weights[which.max(round(abs(weights), 9))]))
