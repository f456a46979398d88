pairs <- intersect(samples$pair[reference], samples$pair[compared])
reference <- reference[match(pairs, samples$pair[reference])]
compared <- compared[match(pairs, samples$pair[compared])]
