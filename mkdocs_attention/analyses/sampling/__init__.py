"""What LIME and SHAP share: both average what a unit adds to subsets of each size."""
