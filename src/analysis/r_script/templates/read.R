# Names are read as text. One that a spreadsheet would run as a formula has a leading apostrophe.
read <- function(file, classes = "character", ...) {
  read.csv(file, colClasses = classes, na.strings = "", check.names = FALSE, encoding = "UTF-8", ...)
}
