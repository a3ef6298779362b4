{% autoescape off %}# Loads data.sav, exported from Scorelens. Keep the two files in one folder, then run
#
#   source("import_script.R")      # once beforehand: install.packages("haven")
#
# responses       a data frame with a row for each response; options are numeric codes, in order{% if has_missing %}
#                 A missing option, such as "Not applicable", is NA there, and so in no mean.
# with_missing    the same, but with the codes of the missing options{% endif %}
# with_labels()   the same with options as factors: for tables and plots, not for kappa or alpha
# categories      each question's codes and labels
# ratings(a, b)   two raters' columns, for irr::kappa2() or psych::cohen.kappa()
# rater_kappa()   Cohen's kappa, plain and quadratic, with unused options kept in the weights{% if scales %}
# scales          each named scale's items, and how it is scored; its scores are a column of responses
# scale_items(s)  the items of the scale named s, after reversal, for psych::alpha()
# scale_score(s)  its scores, worked out again from those items{% endif %}{% if points %}
# item_points     the points for each item, for psych::alpha()
# item_binary     the same as 0 or 1, on which alpha is KR-20{% endif %}

data_file <- local({
  sourced <- unlist(lapply(rev(sys.frames()), function(frame) Filter(is.character, frame$ofile)))
  argument <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
  editor <- tryCatch(rstudioapi::getSourceEditorContext()$path, error = function(e) NULL)
  scripts <- c(sourced, gsub("~+~", " ", argument, fixed = TRUE), editor)
  found <- Filter(file.exists, file.path(c(dirname(as.character(scripts)), getwd()), "data.sav"))
  if (!length(found)) stop("Unzip data.sav into the same folder as this script.")
  found[[1]]
})

# A plain data frame, since psych fails on tibbles. Times are marked UTC, but are clock times in
# the zone that the label of submitted_at names.
responses <- as.data.frame(haven::zap_labels(haven::read_sav(data_file, user_na = TRUE), user_na = TRUE))
responses[] <- lapply(responses, function(x) if (is.character(x)) haven::zap_empty(x) else x)

categories <- list()
{% for each in categories %}categories[[{{ each.name }}]] <- data.frame(
  stored = {{ each.stored }},
  code = {{ each.codes }},
  label = {{ each.labels }},
  missing = {{ each.missing }},
  stringsAsFactors = FALSE)
{% endfor %}
# irr sorts codes as text, so ten or more options are numbered from 101.
for (name in names(categories)) {
  codes <- categories[[name]]$code[match(responses[[name]], categories[[name]]$stored)]
  responses[[name]] <- structure(codes, label = attr(responses[[name]], "label"))
}

with_missing <- responses
for (name in names(categories)) {
  is.na(responses[[name]]) <- responses[[name]] %in% with(categories[[name]], code[missing])
}

with_labels <- function(data = with_missing) {
  for (name in intersect(names(data), names(categories))) {
    shown <- subset(categories[[name]], !missing | code %in% data[[name]])
    data[[name]] <- factor(data[[name]], shown$code, shown$label)
  }
  data
}

# Each rating as its place among the options, from 1001 so that they sort alike as text.
ratings <- function(a, b, data = responses) {
  offered <- lapply(c(a, b), function(name) categories[[name]]$code[!as.logical(categories[[name]]$missing)])
  codes <- sort(unique(c(unlist(offered), data[[a]], data[[b]])))
  for (in_order in offered) if (setequal(in_order, codes)) codes <- in_order
  pair <- stats::na.omit(data[c(a, b)])
  pair[] <- lapply(pair, function(column) 1000 + match(column, codes))
  structure(pair, places = 1000 + seq_along(codes))
}

rater_kappa <- function(a, b, data = responses) {
  pair <- ratings(a, b, data)
  psych::cohen.kappa(pair, levels = attr(pair, "places"))
}

{% if scales %}# A reversed answer is subtracted from `mirror`, its question's lowest plus its highest value.
scales <- list()
{% for each in scales %}scales[[{{ each.name }}]] <- list(
  items = {{ each.items }},
  mirror = {{ each.mirrors }},
  least_answered = {{ each.least }},
  method = {{ each.method }})
{% endfor %}
scale_items <- function(name, data = responses) {
  items <- data[scales[[name]]$items]
  items[] <- Map(function(x, mirror) if (is.na(mirror)) x else mirror - x, items, scales[[name]]$mirror)
  items
}

# In a sum, a skipped item counts as the mean of the person's other answers.
scale_score <- function(name, data = responses) {
  items <- scale_items(name, data)
  score <- rowMeans(items, na.rm = TRUE) * if (scales[[name]]$method == "sum") ncol(items) else 1
  unname(replace(score, rowSums(!is.na(items)) < scales[[name]]$least_answered, NA))
}

{% endif %}writeLines(c({% for note in notes %}
  {{ note }},{% endfor %}
  sprintf("Loaded %d responses into `responses`.", nrow(responses))))
{% if unsorted %}
message("For weighted kappa on these, use irr::kappa2(ratings(a, b), ...), as irr would put ",
  "their values out of order: ", toString({{ unsorted }}))
{% endif %}{% if points %}
item_points <- responses[{% if has_repeats %}responses$attempt == 1{% endif %}, {{ points }}, drop = FALSE]
# An item waits until all its answers are marked. A blank answer has already scored 0.
{% if has_unasked %}# An item that somebody was not asked is left out too.
writeLines("These figures are for the items that everybody was asked.")
{% endif %}item_points <- item_points[!vapply(item_points, anyNA, NA)]
item_binary <- item_points
item_binary[] <- lapply(item_points, function(points) as.numeric(points > 0))

# psych::alpha() drops an item on which everybody scored the same. Scorelens keeps it, as here.
alpha_of <- function(items) {
  k <- ncol(items)
  if (k < 2 || nrow(items) < 2) return(NA_real_)
  variance <- stats::var(round(rowSums(items), 9))
  if (variance == 0) return(NA_real_)
  k / (k - 1) * (1 - sum(vapply(items, stats::var, 0)) / variance)
}
cronbach_alpha <- alpha_of(item_points)
kr20 <- alpha_of(item_binary)
writeLines(sprintf(c("Cronbach's alpha: %.6f", "KR-20: %.6f"), c(cronbach_alpha, kr20)))
if (anyNA(c(cronbach_alpha, kr20))) {
  writeLines("NA: this needs two marked items, two respondents, and totals that differ.")
}
{% endif %}{% endautoescape %}
