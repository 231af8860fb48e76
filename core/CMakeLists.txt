evscope_add_parts(bus trace model analysis link)
