select '日次'
