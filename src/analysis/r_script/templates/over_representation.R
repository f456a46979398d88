background <- read("background.csv")
listed <- background$gene[background$listed == "yes"]
size <- lengths(sets)
overlap <- vapply(sets, function(set) sum(set %in% listed), 0)
p_value <- phyper(overlap - 1, size, nrow(background) - size, length(listed), lower.tail = FALSE)
results <- data.frame(
  set = names(sets), size, overlap, expected = size * length(listed) / nrow(background), p_value,
  q_value = p.adjust(p_value, "BH")
)
