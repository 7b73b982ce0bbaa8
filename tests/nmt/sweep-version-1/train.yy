x y!
y z!
x y z!
z x!
