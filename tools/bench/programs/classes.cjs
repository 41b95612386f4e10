class Shape {
  #scale = 2;
  get scale() {
    return this.#scale;
  }
  describe() {
    return this.area() * this.scale;
  }
}
class Rectangle extends Shape {
  constructor(width, height) {
    super();
    this.width = width;
    this.height = height;
  }
  area() {
    return this.width * this.height;
  }
}
class Square extends Rectangle {
  constructor(side) {
    super(side, side);
  }
}
let total = 0;
for (let n = 0; n < 150_000; n++) total += (n % 3 ? new Rectangle(n % 9, 4) : new Square(n % 5)).describe();
module.exports = total;
