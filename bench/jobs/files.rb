# frozen_string_literal: true

about "Reading files that the system has cached."

job "CSV of floats, 40k x 12", "Rumo.load_csv('readings.csv')", "np.loadtxt('readings.csv', delimiter=',')", numo: false
job "CSV of Int32, 40k x 12", "Rumo.load_csv('counts.csv', type: Int32)",
    "np.loadtxt('counts.csv', delimiter=',', dtype=np.int32)", numo: false
job ".npy, 1500 x 1300", "Rumo.load_npy('grid.npy')", "np.load('grid.npy')", numo: false
