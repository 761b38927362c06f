select '.hidden'
