select '03_clean'
