"""Assembling a puzzle from pictures of its loose pieces. It sees pixels alone, never a design.

Here lengths are pixels and y runs down, as in the pictures. Points are complex, with a pixel's centre at
whole numbers, and every outline runs so that its signed area is positive.
"""
