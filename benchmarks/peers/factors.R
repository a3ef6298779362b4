# Choose the number of factors and fit them, on answers that are already read.
suppressPackageStartupMessages({
  library(GPArotation)
  library(psych)
})
answers <- na.omit(read.csv(commandArgs(trailingOnly = TRUE)[1]))
options(mc.cores = 1)

analyse <- function() {
  count <- fa.parallel(answers, fm = "ml", plot = FALSE)$ncomp
  fa(answers, count, fm = "ml", rotate = "oblimin")
}

seconds <- replicate(3, system.time(analyse())[["elapsed"]])
cat(sprintf('\n{"factors": %f}\n', median(seconds)))
