x z!
