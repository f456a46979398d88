score <- GSA.func(
  x, as.integer(samples$group), sets, rownames(x),
  method = method, resp.type = "Two class unpaired", s0 = 0, minsize = 1, maxsize = nrow(x),
  restand.basis = basis
)$scores
