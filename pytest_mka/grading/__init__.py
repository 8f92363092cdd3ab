"""Judge an attempt: by rule, by Python check, or by a model."""
