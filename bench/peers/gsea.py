"""GSEApy's GSEA with 1,000 permutations of the samples, on two threads."""

import sys
import time

import gseapy
import pandas

expression, samples, sets = sys.argv[1:4]
values = pandas.read_csv(expression, index_col=0)
groups = pandas.read_csv(samples)["group"].tolist()
catalogue = gseapy.read_gmt(sets)
start = time.perf_counter()
gseapy.gsea(
    values, catalogue, groups, method="t_test", permutation_type="phenotype", permutation_num=1000, threads=2
)
print(time.perf_counter() - start)
