# Labels of categories, blocks or nodes that a reader would take for the same.

warn_of_similar_labels <- function(name, labels) {
  labels <- valid_text(labels)
  keys <- utf8::utf8_normalize(labels, map_case = TRUE, map_compat = TRUE, remove_ignorable = TRUE)
  keys <- gsub("\\s+|[.]$", "", keys, perl = TRUE)
  is_similar <- keys %in% keys[duplicated(keys)]
  if (any(is_similar)) {
    similar <- labels[is_similar][order(keys[is_similar], method = "radix")]
    # cli collapses runs of ordinary spaces, which are the point here.
    similar <- gsub(" ", "\u00a0", utils::head(similar, 10), fixed = TRUE)
    raise_warning("similar_labels", c(
      "{.field {name}} has labels that differ only in case, spaces, a final dot or Unicode form:
       {.val {similar}}.",
      i = "They are taken as different. If they are not, merge them with {.fn trimws},
           {.fn tolower} or {.fn utf8::utf8_normalize}."
    ))
  }
}
