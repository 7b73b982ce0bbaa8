y x y!
