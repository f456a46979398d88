describe <- function(group) {
  curve <- survfit(Surv(time, event) ~ 1, group)
  median <- summary(curve)$table
  at <- summary(curve, times = landmark, extend = TRUE)
  known <- if (landmark <= max(group$time) || at$surv == 0) 1 else NA
  data.frame(
    patients = nrow(group), events = sum(group$event), median = median[["median"]],
    median_low = median[["0.95LCL"]], median_high = median[["0.95UCL"]],
    survival = at$surv * known, survival_low = at$lower * known, survival_high = at$upper * known
  )
}
results <- data.frame(group = group_names, do.call(rbind, lapply(split(samples, samples$group), describe)))
