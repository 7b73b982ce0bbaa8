x y!
